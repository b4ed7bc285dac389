/** Names no engine: the library finds those that are on the module path. */
module example {
    requires org.jadios.mpi;
}
