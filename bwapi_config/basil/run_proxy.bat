@echo off
rem sc-docker starts this under Wine, from the StarCraft folder, a second before the game.
rem Under Wine, Python cannot start with a Unix file as its output, so it gets a file of its own.
if not exist "%~dp0..\write" mkdir "%~dp0..\write"
"%~dp0bwadvisor.exe" <nul >"%~dp0..\write\console.txt" 2>&1
