rules:
  unpinned-uses:
    config:
      policies:
        # The examples cannot name the commit that will hold them.
        flaketriage/flaketriage: ref-pin
        "*": hash-pin
