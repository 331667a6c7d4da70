"""`label`: puts each text into one of the user's categories."""
