/* Processes other than 0 leave at bsp_end without running the destructors that would flush their
 * std::ofstreams, and a fork would double what those hold. */
#ifndef BSP_FILE_STREAMS_H
#define BSP_FILE_STREAMS_H

void bspi_flush_file_streams(void);

#endif
