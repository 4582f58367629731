@echo off
rem sc-docker starts this under Wine, from the StarCraft folder, a second before the game.
"%~dp0bwadvisor.exe"
