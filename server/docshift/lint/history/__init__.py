"""What earlier versions of a function show."""
