"""LINC"""
