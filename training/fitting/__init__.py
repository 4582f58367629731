"""From a dataset to a model file. Each stage predicts with scikit-learn, and says how to do so in ONNX."""
