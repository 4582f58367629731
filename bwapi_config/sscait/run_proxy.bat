@echo off
rem SSCAIT starts this from a folder of its own, so the program is found relative to this file.
"%~dp0bwadvisor.exe"
