@echo off
rem Starts Weir on Windows.
setlocal

set "WEIR_JAVA=java"
if defined JAVA_HOME set "WEIR_JAVA=%JAVA_HOME%\bin\java"
"%WEIR_JAVA%" -cp "%~dp0..\lib\*" --dry-run dev.weir.cli.Main >nul 2>&1
if errorlevel 1 (
  echo weir: Java 17 or newer is needed. Install it, or set JAVA_HOME. 1>&2
  exit /b 3
)

set "WEIR_JARS=%~dp0..\lib\*"
if defined WEIR_CLASSPATH set "WEIR_JARS=%WEIR_JARS%;%WEIR_CLASSPATH%"
"%WEIR_JAVA%" "@%~dp0..\libexec\jvm.options" %WEIR_JAVA_OPTS% -cp "%WEIR_JARS%" dev.weir.cli.Main %*
exit /b %errorlevel%
