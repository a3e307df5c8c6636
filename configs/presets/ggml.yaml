# ggml and llama.cpp. Tensors may be empty, and ggml calls a backend through
# tables of functions.
sources: [ggml_nbytes, ggml_nelements]
guards: [GGML_ASSERT]
