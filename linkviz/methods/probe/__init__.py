"""Probing"""
