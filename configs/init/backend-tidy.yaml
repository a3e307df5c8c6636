# Settings for backend-tidy. Every key is optional; remove a # to use one.
version: 1

# Exit with 2 if some code was not checked, so that a clean run means all of it.
fail-on-incomplete: true

# Rules to run. `backend-tidy rules` lists them.
# checks: "*,-torch-as-strided-support"

# Code that is not yours, written as in .gitignore.
# exclude: [third_party/**]

# Files that may fail to parse, such as those that need a vendor's SDK.
# allow-parse-errors: [src/vendor/**]

# Flags to add and remove, and missing headers that count as empty.
# compile: {add: [-DUSE_VULKAN], remove: [-fopenmp*], stub-includes: [vendor/**]}

# What your own device can do. Its storage is none, placeholder or real.
# devices: {PrivateUse1: {storage: none, strides: false}}

# Functions and fields whose value may be zero, and presets that name a library's.
# sources: [tensor_bytes]
# presets: [ggml]

# Your own functions that allocate on the device, and which argument is the size, counted from 0.
# sinks: [{function: "gpu::alloc", argument: 1}]

# Functions that return a new tensor, whose memory dies with it.
# allocators: [allocate_workspace]

# Checks that fail out of sight, as through a handler.
# guards: [MY_CHECK]

# Functions with callers outside the project, whose sizes may be zero.
# entry-points: [my_backend_*]
