"""What lets the one solver take large problems. It holds no step of SMO of its own."""
