function(imports_modules result candidate)
  execute_process(COMMAND ${candidate} -c "import ${modules}"
                  RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  if(missing)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Debian's packages serve /usr/bin/python3, which may not be the first on the PATH.
function(find_python_with modules variable)
  find_program(${variable} python3 HINTS /usr/bin VALIDATOR imports_modules)
endfunction()
