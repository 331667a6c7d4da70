"""Stage 5, explain: reads the links and conflicts out, in the texts' own words."""
