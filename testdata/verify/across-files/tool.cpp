#include "pool.h"

size_t alignment = 16;
void* vendor::allocate(int, size_t) { return nullptr; }

int main() {}
