sinks: [{function: vendor::allocate, argument: 1}]
