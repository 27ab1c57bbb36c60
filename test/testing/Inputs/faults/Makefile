NVCC = nvcc

all: overrun unlinked broken.o
overrun: overrun.cu
	$(NVCC) $< -o $@
unlinked: unlinked.cpp
	$(CXX) $< -o $@
broken.o: broken.cu
	$(NVCC) -c $< -o $@
test: overrun
	-./overrun
