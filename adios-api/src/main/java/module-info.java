/** What programs use to write and read datasets. It finds its implementation, and through that the engines, at run time. */
module org.jadios {
    requires static org.jspecify;

    exports org.jadios;
    exports org.jadios.transport to
            org.jadios.mpi;

    uses org.jadios.Adios.Provider;
}
