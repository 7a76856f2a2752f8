from attention_ros.cli import main

main()
