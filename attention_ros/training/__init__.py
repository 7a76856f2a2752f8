"""Fitting the attention networks. Only this package needs torch."""
