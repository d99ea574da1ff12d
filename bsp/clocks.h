#ifndef BSP_CLOCKS_H
#define BSP_CLOCKS_H

/* At bsp_begin. */
void bspi_start_clocks(void);

#endif
