"""Takes out of texts what is not their message: markup, quoted mail, signatures, prompts."""
