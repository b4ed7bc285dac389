/** The engine that writes and reads HDF5. */
module org.jadios.hdf5 {
    requires transitive org.jadios;
    requires org.jadios.core;
    requires static org.jspecify;

    provides org.jadios.core.engine.Format with
            org.jadios.hdf5.Hdf5Format;
}
