# Builds two programs: one whole, and one from separately compiled device code.

CUDA_HOME ?= /usr/local/cuda
NVCC := $(CUDA_HOME)/bin/nvcc
CXX = g++
CPPFLAGS = -Iinclude -I$(CUDA_HOME)/include -DFACTOR=2
NVCCFLAGS = -O2 -std=c++14 --use_fast_math -gencode arch=compute_80,code=sm_80 \
            -Xcompiler "-fPIC -Wall" -Xptxas -O3 --default-stream legacy
LDLIBS = -L$(CUDA_HOME)/lib64 -lcudart

whole: main.o sums.o
	$(CXX) $^ $(LDLIBS) -o $@

separate: main.o sums.rdc.o scale.rdc.o
	$(NVCC) $(NVCCFLAGS) -dlink sums.rdc.o scale.rdc.o -o device.o
	$(CXX) $^ device.o $(LDLIBS) -o $@

main.o: src/main.cpp
	$(CXX) $(CPPFLAGS) -Wall -Werror -MMD -MP -c $< -o $@

%.o: src/%.cu
	$(NVCC) $(CPPFLAGS) $(NVCCFLAGS) -MMD -MP -c $< -o $@

%.rdc.o: src/%.cu
	$(NVCC) $(CPPFLAGS) $(NVCCFLAGS) -DSEPARATE -dc $< -o $@

-include *.d
