AllCops:
  NewCops: disable
  SuggestExtensions: false
  # The hook runs in the user's Ruby.
  TargetRubyVersion: 2.6

Metrics:
  Enabled: false
