#include "pool.h"

template <class T>
size_t bytes_of(size_t count) { return count * sizeof(T); }
template size_t bytes_of<float>(size_t);
