compile: {add: -std=c++23}
