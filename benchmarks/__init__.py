"""Speed and accuracy beside the peers, on real data. Run each as `python -m benchmarks.NAME`."""
