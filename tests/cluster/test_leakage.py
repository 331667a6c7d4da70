def test_leaks_equal_one_machines(command, on_cluster, save, sentences, tmp_path):
    quoted = "which river flows through the capital of Portugal"
    train = save("train", {"text": [*sentences(500), f"He asked {quoted}, and we left."]})
    test = tmp_path / "test.csv"
    test.write_text("\n".join(["text", quoted, "Volcanoes erupt", *filter(None, sentences(40, 1))]))
    alone, spread = command("leaks", train, test), on_cluster("leaks", train, test)
    assert (spread.status, spread.out) == (1, alone.out)
    assert "501\tcontained" in spread.out.replace(",", "\t")


def test_a_clear_test_set_gives_status_0(on_cluster, save, sentences):
    test = save("test", {"text": ["Volcanoes erupt"]})
    assert on_cluster("leaks", save("train", {"text": sentences(50)}), test).status == 0
