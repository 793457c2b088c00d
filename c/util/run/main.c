#include "run/program.h"

int main(int argc, char **argv)
{
    return vmb_main(&vmb_program, argc, argv);
}
