- id: docshift-check
  name: docshift check
  description: Find doc comments that no longer match their code
  entry: docshift check
  language: python
  types: [text]
  require_serial: true
