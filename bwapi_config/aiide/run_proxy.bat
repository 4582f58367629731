@echo off
rem The tournament manager starts this from the StarCraft folder, before the game.
"%~dp0bwadvisor.exe"
