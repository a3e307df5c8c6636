# ggml and llama.cpp. Tensors may be empty, and ggml calls a backend through
# tables of functions.
sources: [ggml_nbytes, ggml_nelements]
extents: [ggml_nrows, ggml_tensor::ne]
emptiness-tests: [ggml_is_empty]
guards: [GGML_ASSERT]
