/* Stands in front of MPICH, grants at most the thread level LEVEL, and aborts if two threads are inside MPI at once. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

int PMPI_Init_thread(int *, char ***, int, int *);

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  return PMPI_Init_thread(argc, argv, required < LEVEL ? required : LEVEL, provided);
}

static atomic_int inside;

/* Every argument is an integer or a pointer, and no call has more than seven. */
#define SERIALIZED(name)                                                       \
  int P##name(long, long, long, long, long, long, long);                       \
  int name(long a, long b, long c, long d, long e, long f, long g) {           \
    if (atomic_fetch_add(&inside, 1) != 0) {                                   \
      fputs(#name " was called while another thread was inside MPI\n", stderr); \
      abort();                                                                 \
    }                                                                          \
    int code = P##name(a, b, c, d, e, f, g);                                   \
    atomic_fetch_sub(&inside, 1);                                              \
    return code;                                                               \
  }

SERIALIZED(MPI_Isend)
SERIALIZED(MPI_Issend)
SERIALIZED(MPI_Irecv)
SERIALIZED(MPI_Iprobe)
SERIALIZED(MPI_Test)
SERIALIZED(MPI_Cancel)
SERIALIZED(MPI_Ibarrier)
SERIALIZED(MPI_Allreduce)
SERIALIZED(MPI_Comm_free)
SERIALIZED(MPI_Finalize)
SERIALIZED(MPI_Abort)
