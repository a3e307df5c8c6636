// A build of PyTorch without CUDA does not generate this file.
#pragma once
