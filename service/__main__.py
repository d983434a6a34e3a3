from policytopics.commands import main

main()
