repo:
  namespace: vmb
  api: v2.0
