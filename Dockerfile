FROM python:3.11-slim-bookworm

COPY . /source
RUN pip install --no-cache-dir /source \
    && rm -r /source \
    && useradd --create-home ustrack \
    && install -d -o ustrack -m 700 /data

USER ustrack
ENV USTRACK_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
ENTRYPOINT ["ustrack"]
