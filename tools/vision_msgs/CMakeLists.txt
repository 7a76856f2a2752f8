cmake_minimum_required(VERSION 3.21)
project(vision_msgs)

# pip puts the build requirements in an overlay folder, not in sys.prefix; ament has to be told where.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND ${Python3_EXECUTABLE} -c "import ament_package, pathlib; print(pathlib.Path(ament_package.__file__).parents[4])"
  OUTPUT_VARIABLE ros_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(ENV{AMENT_PREFIX_PATH} ${ros_prefix})
list(PREPEND CMAKE_PREFIX_PATH ${ros_prefix})

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

set(declarations ${CMAKE_CURRENT_SOURCE_DIR}/../../attention_ros/messages/vision_msgs)
file(GLOB messages RELATIVE ${declarations} ${declarations}/*.msg)
file(COPY ${declarations}/ DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/declared/msg)
list(TRANSFORM messages PREPEND ${CMAKE_CURRENT_BINARY_DIR}/declared:msg/)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES geometry_msgs std_msgs)

# The wheels' targets list include folders that were never packed, which CMake refuses.
get_directory_property(imported IMPORTED_TARGETS)
foreach(target ${imported})
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  if(folders)
    foreach(folder ${folders})
      if(NOT EXISTS ${folder})
        list(REMOVE_ITEM folders ${folder})
      endif()
    endforeach()
    set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
  endif()
endforeach()

ament_package()
