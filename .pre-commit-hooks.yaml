- id: docshift-check
  name: docshift check
  description: Find doc comments that no longer match their code
  entry: docshift check
  # The installed Docshift: an environment for the hook alone would hold another copy of torch.
  language: system
  types: [text]
  require_serial: true
