void second(void *p) { cudaFree(p); }
