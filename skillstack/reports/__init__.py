"""What commands tell about routing and the index."""
