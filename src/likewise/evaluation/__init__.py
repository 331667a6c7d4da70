"""Agreement with gold labels: correlations, intervals, the ablation."""
