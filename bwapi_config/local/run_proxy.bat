@echo off
rem Start this from the StarCraft folder, and then the game.
bwadvisor play %*
