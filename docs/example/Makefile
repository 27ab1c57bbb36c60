NVCC ?= nvcc
NVCCFLAGS = -O2

sum: sum.cu reduce.cuh
	$(NVCC) $(NVCCFLAGS) sum.cu -o $@

test: sum
	./sum
