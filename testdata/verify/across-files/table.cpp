#include "pool.h"

Pool::~Pool() = default;
