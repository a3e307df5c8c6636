#pragma once

#include <backend-tidy/Cub.h>
