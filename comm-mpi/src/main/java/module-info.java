/** Runs ranks as the processes of the system's MPI. */
module org.jadios.mpi {
    requires transitive org.jadios;
    requires com.sun.jna;
    requires static org.jspecify;

    exports org.jadios.mpi;
}
