# Delay-load stubs for the System V x86-64 ABI. scripts/linking/stubs.py appends the uses of these macros.

        .section .note.GNU-stack, "", @progbits

        .data
        .balign 8
        .globl druse_delayed_functions
        .hidden druse_delayed_functions
druse_delayed_functions:

# The name that dlopen() is given. Packaging finds it by the mark, and may write a longer one over it.
.macro LIBRARY index, file
        .section .rodata
        .ascii "druse-delay-load:"
.Llibrary\index:
        .ascii "\file"
        .fill 96 - (. - .Llibrary\index), 1, 0
.endm

# A stub, and its delay_load::Function. No call passes anything in r11.
.macro FUNCTION library, name
        .section .rodata
.Lname\name:
        .asciz "\name"
        .data
.Lfunction\name:
        .quad druse_first_call, .Llibrary\library, .Lname\name
        .text
        .globl \name
        .type \name, @function
\name:
        lea .Lfunction\name(%rip), %r11
        jmp *(%r11)
.endm

.macro END_OF_FUNCTIONS
        .data
        .quad 0, 0, 0
.endm

# Binds the Function in r11 and jumps to it, with the caller's arguments as they were.
        .text
        .type druse_first_call, @function
druse_first_call:
        .cfi_startproc
        sub $184, %rsp
        .cfi_adjust_cfa_offset 184
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movaps %xmm\n, 16*\n(%rsp)
.endr
        mov %rdi, 128(%rsp)
        mov %rsi, 136(%rsp)
        mov %rdx, 144(%rsp)
        mov %rcx, 152(%rsp)
        mov %r8, 160(%rsp)
        mov %r9, 168(%rsp)
        mov %rax, 176(%rsp)
        mov %r11, %rdi
        call druse_bind_function
        mov %rax, %r11
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movaps 16*\n(%rsp), %xmm\n
.endr
        mov 128(%rsp), %rdi
        mov 136(%rsp), %rsi
        mov 144(%rsp), %rdx
        mov 152(%rsp), %rcx
        mov 160(%rsp), %r8
        mov 168(%rsp), %r9
        mov 176(%rsp), %rax
        add $184, %rsp
        .cfi_adjust_cfa_offset -184
        jmp *%r11
        .cfi_endproc
        .size druse_first_call, . - druse_first_call
