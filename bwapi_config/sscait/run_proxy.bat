@echo off
rem SSCAIT starts this from a folder of its own, so the program is found relative to this file.
rem Under Wine, Python cannot start with a Unix file as its output, so it gets a file of its own.
if not exist "%~dp0..\write" mkdir "%~dp0..\write"
"%~dp0bwadvisor.exe" <nul >"%~dp0..\write\console.txt" 2>&1
