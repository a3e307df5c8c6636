version: 1
devices:
  PrivateUse1: {storage: none, strides: false}
compile: {torch: installed}
